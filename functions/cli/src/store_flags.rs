//! The flags by which `cut` and `nest` use the store. A plan made with any of them is saved, so it can be recorded.

use anyhow::Result;
use kerfline_model::plan::AnyPlan;
use kerfline_service::plans::Planner;
use kerfline_stock::Wishes;
use serde_json::Value;

use crate::data::DataFolder;
use crate::plan::PlanFlags;
use crate::request::Request;
use crate::terminal::print;

#[derive(clap::Args)]
pub struct StoreFlags {
    /// Also use the store's free stock, offcuts first. See "kerfline stock"
    #[arg(long)]
    pub from_stock: bool,
    /// Leave out what this saved plan has cut, and use its offcuts. Give the whole job as it now stands
    #[arg(long, value_name = "PLAN")]
    continues: Option<String>,
    /// Save the plan, for "kerfline stock record" [default with --from-stock and --continues]
    #[arg(long)]
    save: bool,
}

impl StoreFlags {
    pub async fn plan<K: Planner>(
        &self,
        data: &DataFolder,
        planning: &PlanFlags,
        request: &mut Request,
    ) -> Result<AnyPlan> {
        if self.from_stock {
            request.set("from_stock", true.into());
        }
        if let Some(plan) = &self.continues {
            request.set("continues", plan.as_str().into());
        }
        let fields = Value::from(request.fields.clone());
        if !self.save && Wishes::of(K::KIND, &fields).is_none() {
            return planning.plan::<K>(request);
        }

        let (service, workspace) = data.local_workspace().await?;
        let shop = service.shop_for(&workspace, K::KIND, &fields).await?;
        let id = format!("plan_{}", service.store.new_serial()?);
        let plan = planning.plan_in::<K>(request, &shop, id)?;

        service.save_plan(&workspace, plan.clone()).await?;
        print(format!("\nSaved as {}\n", plan.id()))?;
        Ok(plan)
    }
}
